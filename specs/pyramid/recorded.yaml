# Written by terminal-grader: `grader record SPEC --generated`.
format: 1

games:
  - name: generated
    item: shape
    transcript: |
      Height: <<2>>
       #
      ###
  - name: generated
    item: shape
    transcript: |
      Height: <<6>>
           #
          ###
         #####
        #######
       #########
      ###########
  - name: generated
    item: shape
    transcript: |
      Height: <<8>>
             #
            ###
           #####
          #######
         #########
        ###########
       #############
      ###############
  - name: generated
    item: shape
    transcript: |
      Height: <<1>>
      #
  - name: generated
    item: shape
    transcript: |
      Height: <<4>>
         #
        ###
       #####
      #######
  - name: generated
    item: shape
    transcript: |
      Height: <<5>>
          #
         ###
        #####
       #######
      #########
  - name: generated
    item: shape
    transcript: |
      Height: <<3>>
        #
       ###
      #####
  - name: generated
    item: shape
    transcript: |
      Height: <<7>>
            #
           ###
          #####
         #######
        #########
       ###########
      #############
  - name: generated
    item: asks-again
    ends: false
    transcript: |-
      Height: <<0>>
      Height: <<-6>>
      Height: <<-4>>
      Height: <<-9>>
      Height: 
  - name: generated
    item: asks-again
    ends: false
    transcript: |-
      Height: <<30>>
      Height: <<9>>
      Height: <<9>>
      Height: <<9>>
      Height: 
  - name: generated
    item: asks-again
    ends: false
    transcript: |-
      Height: <<98>>
      Height: <<-9>>
      Height: <<80>>
      Height: <<0>>
      Height: 
  - name: generated
    item: asks-again
    ends: false
    transcript: |-
      Height: <<-1>>
      Height: <<9>>
      Height: 
  - name: generated
    item: asks-again
    ends: false
    transcript: |-
      Height: <<0>>
      Height: 
  - name: generated
    item: asks-again
    ends: false
    transcript: |-
      Height: <<-6>>
      Height: <<-8>>
      Height: <<0>>
      Height: <<-9>>
      Height: 
  - name: generated
    item: asks-again
    ends: false
    transcript: |-
      Height: <<9>>
      Height: <<99>>
      Height: <<-1>>
      Height: 
  - name: generated
    item: asks-again
    ends: false
    transcript: |-
      Height: <<44>>
      Height: <<0>>
      Height: <<99>>
      Height: <<-6>>
      Height: 
  - name: generated
    item: asks-again
    ends: false
    transcript: |-
      Height: <<99>>
      Height: <<-9>>
      Height: <<-9>>
      Height: 
  - name: generated
    item: asks-again
    ends: false
    transcript: |-
      Height: <<0>>
      Height: <<-1>>
      Height: <<-9>>
      Height: 
  - name: generated
    item: asks-again
    ends: false
    transcript: |-
      Height: <<92>>
      Height: 
  - name: generated
    item: asks-again
    ends: false
    transcript: |-
      Height: <<0>>
      Height: <<99>>
      Height: <<52>>
      Height: 
  - name: generated
    item: asks-again
    ends: false
    transcript: |-
      Height: <<66>>
      Height: <<70>>
      Height: 
  - name: generated
    item: asks-again
    ends: false
    transcript: |-
      Height: <<0>>
      Height: <<-9>>
      Height: <<-8>>
      Height: 
  - name: generated
    item: asks-again
    ends: false
    transcript: |-
      Height: <<99>>
      Height: <<9>>
      Height: 
  - name: generated
    item: asks-again
    ends: false
    transcript: |-
      Height: <<56>>
      Height: <<97>>
      Height: 
  - name: generated
    item: asks-again
    ends: false
    transcript: |-
      Height: <<21>>
      Height: 
  - name: generated
    item: asks-again
    ends: false
    transcript: |-
      Height: <<-9>>
      Height: <<0>>
      Height: <<-9>>
      Height: <<52>>
      Height: 
  - name: generated
    item: asks-again
    ends: false
    transcript: |-
      Height: <<0>>
      Height: <<9>>
      Height: 
  - name: generated
    item: asks-again
    ends: false
    transcript: |-
      Height: <<-1>>
      Height: <<0>>
      Height: <<-4>>
      Height: 
